// Several cases of range sums (1 l r) and point additions (2 i x), with a Fenwick tree.
#include <stdio.h>

static long long tree[200001];
static int n;

static void add(int i, long long x) {
    for (; i <= n; i += i & -i) tree[i] += x;
}

static long long prefix(int i) {
    return i > 0 ? tree[i] + prefix(i - (i & -i)) : 0;
}

int main(void) {
    int t, q, kind, a, b;
    for (scanf("%d", &t); t > 0; t--) {
        scanf("%d %d", &n, &q);
        for (int i = 1; i <= n; i++) tree[i] = 0;
        for (int i = 1; i <= n; i++) scanf("%d", &a), add(i, a);
        while (q--) {
            scanf("%d %d %d", &kind, &a, &b);
            if (kind == 1) printf("%lld\n", prefix(b) - prefix(a - 1));
            else add(a, b);
        }
    }
    return 0;
}
