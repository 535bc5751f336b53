#define /*=first*/LIMIT 1
int a = /*>first*/LIMIT;
#undef /*>first*/LIMIT
#define /*=second*/LIMIT 2
#if /*>second*/LIMIT > /*>none NotDeclared*/ABSENT
int /*=helper*/helper(int), /*=function*/twice(int);
#endif
#define /*=macro*/twice(/*=x*/x) /*>helper MacroBody*/helper(/*>x*/x)
int f(void) { return /*>macro call*/twice(/*>a*/a) + (/*>function*/twice)(/*>second*/LIMIT); }
