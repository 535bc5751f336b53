struct K;
template <class /*=key*/K, int /*=count*/N, template <class> class /*=holder*/H, class... /*=rest*/R>
struct L {
  /*>key*/K keys[/*>count*/N];
  /*>holder*/H</*>key*/K> held;
  /*>L*/L *next;
  int size = sizeof...(/*>rest*/R);
};
