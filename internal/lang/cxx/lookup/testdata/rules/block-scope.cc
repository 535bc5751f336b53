int /*=global*/hook, /*=outer*/i;
void f(void (*/*=parameter*/hook)()) {
  /*>parameter call*/hook();
  ::/*>global*/hook = /*>outer*/i;
  for (int /*=loop*/i = 0; /*>loop*/i < 3; i++) { int /*=inner*/hook = /*>loop*/i; /*>inner*/hook++; }
  /*>outer*/i++;
  if (int /*=condition*/i = 1; i) {} else /*>condition*/i++;
  while (int /*=head*/i = 0) /*>head*/i++;
  switch (int /*=chosen*/i = 0) { default: /*>chosen*/i++; }
  try {} catch (int /*=caught*/i) { /*>caught*/i++; }
  do { int i; } while (/*>outer*/i);
  int /*=late*/i = sizeof(/*>late*/i);
}
