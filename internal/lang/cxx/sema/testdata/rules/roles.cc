struct /*>S declaration*/S;
struct /*>S definition*/S { static int /*>S::count declaration*/count; void /*>S::f declaration*/f(); int /*>S::n definition*/n; };
int /*>S reference*/S::/*>S::count definition*/count;
void S::/*>S::f definition*/f() {}
extern int /*>shared declaration*/shared;
struct T : /*>S derived*/S {};
