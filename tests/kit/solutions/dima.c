// A right solution. The tests plant bugs in it by replacing parts of its text.
#include <stdio.h>

static int totals[100000];

int main(void) {
    int n, k, value;
    while (scanf("%d %d", &n, &k) == 2) {
        for (int i = 0; i < k; i++) totals[i] = 0;
        for (int i = 0; i < n; i++) {
            scanf("%d", &value);
            totals[i % k] += value;
        }
        int best = 0, least = 2000000000;
        for (int start = 0; start < k; start++) {
            if (totals[start] < least) best = start, least = totals[start];
        }
        printf("%d\n", best + 1);
    }
    return 0;
}
