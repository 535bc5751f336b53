void /*=number*/f(int); void /*=text*/f(const char *);
void (*p)(const char *) = /*>number,text AmbiguousCall*/f;
void only(int);
void /*=takes_number*/run(void (*)(int)); void run(void (*)(char));
void g() { /*>takes_number*/run(only); /*>takes_number*/run(&only); }
