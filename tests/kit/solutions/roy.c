// A right solution. The tests plant bugs in it by replacing parts of its text.
#include <stdio.h>

typedef double real;
static int values[100000];

int main(void) {
    int n;
    real sum = 0;
    while (scanf("%d", &n) == 1) {
        for (int i = 0; i < n; i++) scanf("%d", &values[i]);
        real best = -1e18;
        sum = 0.0;
        for (int start = n - 1; start >= 0; start--) {
            sum += values[start];
            real mean = sum / (n - start);
            if (mean > best) best = mean;
        }
        printf("%.6f\n", best);
    }
    return 0;
}
