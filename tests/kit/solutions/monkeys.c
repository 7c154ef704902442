// A right solution. The tests plant bugs in it by replacing parts of its text.
#include <stdio.h>

static int jumps[100];

int main(void) {
    int n, m;
    while (scanf("%d %d", &n, &m) == 2) {
        int winner = 1, best = -2000000000;
        for (int monkey = 1; monkey <= n; monkey++) {
            int known = 0, height = 0, total = 0;
            for (int j = 0; j < m; j++) {
                scanf("%d", &jumps[j]);
                known += jumps[j];
            }
            for (int j = 0; j < m; j++) {
                height += jumps[j] ? jumps[j] : -known;
                total += height;
            }
            int score = total;
            if (score > best) winner = monkey, best = score;
        }
        printf("%d\n", winner);
    }
    return 0;
}
