package io.rowtide.sink.store;

/** A target that the command can also work on, before there is a connection to it. */
public interface InspectableStoreFactory extends StoreFactory {
  @Override
  InspectableStore connect() throws StoreException;
}
