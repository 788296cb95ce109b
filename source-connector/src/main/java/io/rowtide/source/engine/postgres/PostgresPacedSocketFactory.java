package io.rowtide.source.engine.postgres;

import io.rowtide.core.jdbc.DriverSocketFactory;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import org.jspecify.annotations.Nullable;

/** Makes sockets that are read through {@link PostgresPacedInput}. The driver loads it by name. */
public final class PostgresPacedSocketFactory extends DriverSocketFactory {
  @Override
  public Socket createSocket() {
    return new Socket() {
      private @Nullable InputStream input;

      /** The driver and TLS each ask, and must share what has been read ahead. */
      @Override
      public synchronized InputStream getInputStream() throws IOException {
        if (input == null) {
          input = new PostgresPacedInput(super.getInputStream());
        }
        return input;
      }
    };
  }
}
