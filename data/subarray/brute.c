// The greatest sum of a non-empty subarray, by trying them all.
#include <stdio.h>

static int values[200000];

int main(void) {
    int n;
    long long best = -1e18;
    scanf("%d", &n);
    for (int end = 0; end < n; end++) {
        scanf("%d", &values[end]);
        long long sum = 0;
        for (int start = end; start >= 0; start--) {
            sum += values[start];
            if (sum > best) best = sum;
        }
    }
    printf("%lld\n", best);
    return 0;
}
