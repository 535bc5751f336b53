struct S { explicit(false) S(int); };
void /*=converted*/f(S); void f(...);
void g() { /*>converted*/f(1); }
