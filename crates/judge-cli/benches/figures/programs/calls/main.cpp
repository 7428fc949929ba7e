// Calls a method so short that the way to it takes most of the time.
#include <stdio.h>

extern void init(int N);
extern int add(int mIndex, int mAmount);

int main() {
    int calls = 0;
    if (scanf("%d", &calls) != 1) return 1;
    init(1024);
    unsigned seed = 1, sum = 0;
    for (int call = 0; call < calls; call++) {
        seed = seed * 1103515245 + 12345;
        sum += add(seed >> 22, call & 7);
    }
    printf("%u\n", sum);
}
