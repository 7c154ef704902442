// The greatest sum of a subarray, and where the first such subarray ends.
#include <stdio.h>

static int values[200000];

int main(void) {
    int n, end = 0;
    long long sum = 0, best = -1e18;
    scanf("%d", &n);
    for (int i = 0; i < n; i++) scanf("%d", &values[i]);
    for (int i = 0; i < n; i++) {
        sum = (sum > 0 ? sum : 0) + values[i];
        if (sum > best) best = sum, end = i + 1;
    }
    printf("%lld %d\n", best, end);
    return 0;
}
