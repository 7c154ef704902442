// The longest proper prefix of a string that is also a suffix.
#include <stdio.h>

static char text[100001];
static int border[100001];

int main(void) {
    int len = 0;
    scanf("%s", text);
    for (int i = 1; text[i]; i++) {
        while (len > 0 && text[i] != text[len]) len = border[len - 1];
        border[i] = len += text[i] == text[len];
    }
    printf("%d\n", len);
    return 0;
}
