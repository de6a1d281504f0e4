addToLibrary({
  offstage_tell: (listener, news) => Module.tell(listener, news),
});
