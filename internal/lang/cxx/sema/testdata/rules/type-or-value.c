typedef int /*=type*/T;
int /*=a*/a, /*=b*/b;
int /*=function*/g(int);
void f(void) {
  /*>type*/T */*=pointer*/p; (/*>type*/T)*/*>pointer*/p; (/*>a*/a) * /*>b*/b; (/*>function call*/g)(/*>b*/b);
  (void)sizeof(/*>a*/a); (void)sizeof(/*>type*/T);
  { int /*=shadow*/T = 1; a = (/*>shadow*/T) - 1; }
}
