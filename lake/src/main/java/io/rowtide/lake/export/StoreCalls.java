package io.rowtide.lake.export;

import io.rowtide.core.settings.Settings;
import io.rowtide.lake.storage.LakeFailures;
import io.rowtide.sink.store.StoreException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileSystemException;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import software.amazon.awssdk.core.exception.SdkException;

/** Runs work on a folder or a bucket, and words its failures. */
final class StoreCalls {
  interface Call<T> {
    T run() throws IOException;
  }

  private final LakeFailures failures;

  StoreCalls(Settings settings) {
    failures = new LakeFailures(settings.withPrefix("s3."));
  }

  LakeFailures failures() {
    return failures;
  }

  <T> T run(Call<T> call) throws StoreException {
    try {
      return call.run();
    } catch (NoSuchFileException failure) {
      throw failures.translate(failure);
    } catch (FileSystemException | InvalidPathException failure) {
      // Such as a file where a table's folder should be, which no other table minds.
      throw new StoreException(
          StoreException.Reason.REFUSED, failures.translate(failure).getMessage());
    } catch (IOException | UncheckedIOException | SdkException failure) {
      throw failures.translate(failure);
    }
  }
}
