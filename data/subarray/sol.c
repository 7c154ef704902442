// The greatest sum of a non-empty subarray. It has a bug, for `casemill stress` to find.
#include <stdio.h>

int main(void) {
    int n, sum = 0;
    long long value, best = -1e18;
    for (scanf("%d", &n); n > 0; n--) {
        scanf("%lld", &value);
        sum = (sum > 0 ? sum : 0) + value;
        if (sum > best) best = sum;
    }
    printf("%lld\n", best);
    return 0;
}
