namespace std { template <class T> struct initializer_list { const T *first; unsigned long size; }; }
struct V { /*=empty*/V(); /*=sized*/V(int, int); /*=listed*/V(std::initializer_list<int>); /*=text*/V(const char *, int); };
void f() { /*>listed*/V{1, 2}; /*>sized*/V(1, 2); /*>empty*/V{}; /*>text*/V{"", 1}; }
struct Point { int x, y; }; struct Name { const char *text; };
void /*=point*/g(Point); void /*=name*/g(Name);
void /*=pair*/h(const int (&)[2]); void /*=triple*/h(const int (&)[3]);
void i() { /*>point*/g({1, 2}); /*>name*/g({""}); /*>triple*/h({1, 2, 3}); /*>pair*/h({1, 2}); }
