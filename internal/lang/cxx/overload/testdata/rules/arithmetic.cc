void /*=i*/f(int); void /*=u*/f(unsigned); void /*=l*/f(long); void /*=d*/f(double); void /*=c*/f(char); void /*=ull*/f(unsigned long long);
void /*=ld*/f(long double); void /*=b*/f(bool);
enum Plain { plain }; enum Wide : long { wide };
void g(short s, float x, unsigned char byte) {
  /*>i*/f(s); /*>d*/f(x); /*>i*/f(byte); /*>c*/f('a'); /*>i*/f('a' + 1); /*>u*/f(1u); /*>l*/f(1L + 1u); /*>ull*/f(1ULL); /*>d*/f(1e3);
  /*>l*/f(3000000000); /*>u*/f(0xffffffff); /*>i*/f(plain); /*>l*/f(wide); /*>b*/f(s < 1); /*>ld*/f(1.0L); /*>i*/f(-s); /*>d*/f(s ? 1 : 2.0);
}
