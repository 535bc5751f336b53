#ifdef WIDE
typedef long /*=wide*/word;
/*>wide*/word w;
#else
typedef int /*=narrow*/word;
/*>narrow*/word n;
#endif
/*>narrow Configuration*/word either;
#define FAST 1
#if FAST
int /*=fast*/run(void);
#else
int run(int);
#endif
int f(void) { return /*>fast*/run(); }
#if 0
int g(void) { return /*>f DisabledCode*/f(); }
#endif
