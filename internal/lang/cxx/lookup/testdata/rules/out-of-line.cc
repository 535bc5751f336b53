typedef int /*=global*/Size;
struct S { typedef long Size; Size get(Size); static Size most; static Size least; struct In; };
S::/*>S::Size*/Size S::/*>S::get definition*/get(/*>S::Size*/Size s) { return /*>S::most*/most; }
long S::least = /*>S::most*/most;
struct S::In { /*>S::Size*/Size size; };
/*>global*/Size other;
template <class T> struct L { T head; T get(); };
template <class /*=renamed*/U> /*>renamed*/U /*>L*/L<U>::/*>L::get*/get() { return /*>L::head*/head; }
