// A requires-clause may join constraints with && and ||.
template <class T> concept /*=small*/Small = sizeof(T) < 4;
template <class T> concept /*=large*/Large = sizeof(T) > 4;
template <class T> requires Small<T> && /*>small*/Small<T> || /*>large*/Large<T> void f(T);
