void /*=two*/f(int, int = 0); void /*=none_taken*/f(); void /*=rest*/f(const char *, ...);
void g() { /*>two*/f(1); /*>none_taken*/f(); /*>rest*/f("", 1, 2); }
void /*=later*/h(int, int); void h(long);
void h(int, int = 0);
void i() { /*>later*/h(1); }
void /*=exact*/j(int, int = 0); void j(long);
void j(int, int) {}
void k() { /*>exact*/j(1); }
