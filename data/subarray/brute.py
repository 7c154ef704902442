"""The greatest sum of a non-empty subarray, by trying them all."""

n = int(input())
a = [int(token) for token in input().split()]
print(max(sum(a[i:j]) for i in range(n) for j in range(i + 1, n + 1)))
