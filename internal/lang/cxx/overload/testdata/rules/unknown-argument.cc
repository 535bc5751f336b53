void /*=number*/f(int); void /*=text*/f(const char *); void /*=two*/f(int, int);
void g() { /*>number,text AmbiguousCall*/f(missing); /*>two*/f(missing, missing); }
