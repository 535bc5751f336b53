struct S { int n, all[2]; S *next; S() : /*>S::n write*/n(0) {} void run(); };
void f(S s) {
  s./*>S::n write*/n = s./*>S::n read*/n; s./*>S::n write*/n += 1; ++s./*>S::n write*/n; (s./*>S::n write*/n)--;
  s./*>S::next read*/next->/*>S::n write*/n = 1; s./*>S::run call*/run(); (void)&S::/*>S::run read*/run;
}
