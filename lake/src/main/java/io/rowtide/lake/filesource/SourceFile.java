package io.rowtide.lake.filesource;

import io.rowtide.lake.objectstore.ObjectStore;
import io.rowtide.lake.objectstore.StoredObject;
import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.io.input.ProxyInputStream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import software.amazon.awssdk.core.exception.SdkException;

/** A file to read. Its store's failures are told apart from those of its content. */
record SourceFile(ObjectStore store, StoredObject object) {
  /** What the store has thrown. */
  static final class StoreFailure extends RuntimeException {
    private static final long serialVersionUID = 1;

    private StoreFailure(Exception cause) {
      super(cause);
    }
  }

  InputStream open(long from) {
    try {
      return new ProxyInputStream(store.open(object.key(), from)) {
        @Override
        protected void handleIOException(IOException failure) {
          throw new StoreFailure(failure);
        }
      };
    } catch (IOException | SdkException failure) {
      throw new StoreFailure(failure);
    }
  }

  /** Libraries wrap what a stream throws. */
  static void throwIfOfStore(Throwable failure) {
    for (Throwable cause : ExceptionUtils.getThrowableList(failure)) {
      if (cause instanceof StoreFailure own) {
        throw own;
      } else if (cause instanceof SdkException sdk) {
        throw new StoreFailure(sdk);
      }
    }
  }
}
