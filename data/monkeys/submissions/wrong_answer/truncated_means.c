// Wrong: integer division makes different means look equal.
#include <stdio.h>

int main(void) {
    int n, m, winner = 1, best = -2000000000;
    if (scanf("%d %d", &n, &m) != 2) return 1;
    for (int monkey = 1; monkey <= n; monkey++) {
        int jumps[100], known = 0, height = 0, total = 0;
        for (int j = 0; j < m; j++) {
            if (scanf("%d", &jumps[j]) != 1) return 1;
            known += jumps[j];
        }
        for (int j = 0; j < m; j++) {
            height += jumps[j] ? jumps[j] : -known;
            total += height;
        }
        if (total / m > best) winner = monkey, best = total / m;
    }
    printf("%d\n", winner);
    return 0;
}
