struct A { int n; }; struct B { int n; };
struct A */*=from_int*/from_int(int); struct B *from_text(char *);
int f(int /*=x*/x) { return _Generic(/*>x*/x, int: /*>from_int*/from_int, char *: /*>from_text*/from_text, default: 0)(x) != 0; }
