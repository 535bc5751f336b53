void /*=plain*/f(int); template <class T> void /*=generic*/f(T); void /*=deleted*/f(char) = delete;
template <> void /*=special*/f<double>(double);
void g() { /*>plain*/f(1); /*>generic*/f(1L); /*>generic*/f<>(1); /*>generic*/f<int>(1); /*>special*/f(1.0); }
template <class T> void /*=forwarding*/h(T &&); void /*=constant*/h(const int &);
void i(int n, const int c) { /*>forwarding*/h(n); /*>constant*/h(c); }
