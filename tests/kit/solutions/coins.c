// The fewest coins that make a sum, from coins of the given values and of 1.
#include <stdio.h>

static int coins[100], fewest[10001];

int main(void) {
    int n, total;
    scanf("%d %d", &n, &total);
    for (int i = 0; i < n; i++) scanf("%d", &coins[i]);
    for (int sum = 1; sum <= total; sum++) {
        int best = 1;
        for (int i = 0; i < n; i++) {
            int coin = coins[i];
            if (coin <= sum && fewest[sum - coin] < fewest[sum - best]) best = coin;
        }
        fewest[sum] = fewest[sum - best] + 1;
    }
    printf("%d\n", fewest[total]);
    return 0;
}
