struct buf { int len; };
int len;
int /*=count*/count();
int /*>count definition*/count(b, len, flag)
  register struct buf */*=b*/b;
  int /*=parameter*/len;
{ return /*>b*/b->/*>buf::len*/len + /*>parameter*/len + /*>flag*/flag; }
/*=implicit*/main(argc, argv) char **/*=argv*/argv; { return /*>count*/count(0, 1, */*>argv*/argv[0]); }
static /*=untyped*/total;
int g() { return /*>implicit*/main() + /*>untyped*/total; }
