struct Lock { /*=locking*/Lock(int); int held; };
int /*=mutex*/mutex, /*=a*/a, /*=b*/b;
Lock global(/*>mutex*/mutex);
Lock declared(Lock);
template <int> int g(int);
int f() {
  Lock local(/*>mutex*/mutex);
  bool x = /*>a*/a < /*>b*/b, y = b > (a);
  return global./*>Lock::held*/held + local./*>Lock::held*/held + declared(local)./*>Lock::held*/held + /*>g*/g<1>(a);
}
