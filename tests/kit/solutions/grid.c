// The pairs of walls that are side by side or one above the other.
#include <stdio.h>

static char cells[250001];

int main(void) {
    int rows, columns, pairs = 0;
    scanf("%d %d", &rows, &columns);
    for (int row = 0; row < rows; row++) scanf("%s", cells + row * columns);
    for (int at = 0; at < rows * columns; at++) {
        if (cells[at] != '#') continue;
        pairs += at % columns > 0 && cells[at - 1] == '#';
        pairs += at >= columns && cells[at - columns] == '#';
    }
    printf("%d\n", pairs);
    return 0;
}
