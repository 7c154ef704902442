// The number of a graph's components, by spreading the least label along the edges.
#include <stdio.h>

static int label[1001], from[2000], to[2000];

int main(void) {
    int n, m, components = 0;
    scanf("%d %d", &n, &m);
    for (int i = 1; i <= n; i++) label[i] = i;
    for (int i = 0; i < m; i++) scanf("%d %d", &from[i], &to[i]);
    for (int changed = 1; changed--;) {
        for (int i = 0; i < m; i++) {
            int *a = &label[from[i]], *b = &label[to[i]];
            if (*a != *b) *a = *b = *a < *b ? *a : *b, changed = 1;
        }
    }
    for (int i = 1; i <= n; i++) components += label[i] == i;
    printf("%d\n", components);
    return 0;
}
