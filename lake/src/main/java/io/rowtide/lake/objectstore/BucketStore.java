package io.rowtide.lake.objectstore;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import software.amazon.awssdk.core.ResponseInputStream;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** The objects beneath a prefix of a bucket. None may be larger than one request takes, 5 GB. */
final class BucketStore implements ObjectStore {
  private static final int PRECONDITION_FAILED = 412;

  private final S3Connection connection;
  private final S3Client s3;
  private final String bucket;
  private final String root;

  /** The root is empty, or ends in a slash. */
  BucketStore(S3Connection connection, String bucket, String root) {
    this.connection = connection;
    this.bucket = bucket;
    this.root = root;
    s3 = connection.client();
  }

  @Override
  public List<StoredObject> objects(String prefix, Predicate<String> folders) {
    return s3
        .listObjectsV2Paginator(request -> request.bucket(bucket).prefix(root + prefix))
        .contents()
        .stream()
        .map(
            object ->
                new StoredObject(
                    object.key().substring(root.length()),
                    object.size(),
                    object.lastModified(),
                    object.eTag()))
        .toList();
  }

  /** Closing the SDK's stream would download the rest of the object. */
  @Override
  public InputStream open(String key, long from) {
    ResponseInputStream<?> object =
        s3.getObject(
            request ->
                request
                    .bucket(bucket)
                    .key(root + key)
                    .range(from == 0 ? null : "bytes=" + from + "-"));
    return new FilterInputStream(object) {
      @Override
      public void close() {
        object.abort();
      }
    };
  }

  @Override
  public boolean exists(String key) {
    try {
      s3.headObject(request -> request.bucket(bucket).key(root + key));
      return true;
    } catch (NoSuchKeyException gone) {
      return false;
    }
  }

  @Override
  public Optional<byte[]> get(String key) {
    try {
      return Optional.of(
          s3.getObjectAsBytes(request -> request.bucket(bucket).key(root + key)).asByteArray());
    } catch (NoSuchKeyException gone) {
      return Optional.empty();
    }
  }

  @Override
  public void read(String key, FileUser reader) throws IOException {
    Path copy = draft(key);
    try {
      try (InputStream in = s3.getObject(request -> request.bucket(bucket).key(root + key));
          OutputStream out = Files.newOutputStream(copy)) {
        in.transferTo(out);
      }
      reader.use(copy);
    } finally {
      Files.deleteIfExists(copy);
    }
  }

  @Override
  public boolean create(String key, byte[] content) {
    try {
      s3.putObject(
          request -> request.bucket(bucket).key(root + key).ifNoneMatch("*"),
          RequestBody.fromBytes(content));
      return true;
    } catch (S3Exception refusal) {
      if (refusal.statusCode() != PRECONDITION_FAILED) {
        throw refusal;
      }
      return false;
    }
  }

  @Override
  public Path draft(String key) throws IOException {
    return Files.createTempFile("rowtide-", ".part");
  }

  @Override
  public void keep(String key, Path draft) throws IOException {
    try {
      s3.putObject(request -> request.bucket(bucket).key(root + key), draft);
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  @Override
  public void move(String from, String to) {
    try {
      s3.copyObject(
          request ->
              request
                  .sourceBucket(bucket)
                  .sourceKey(root + from)
                  .destinationBucket(bucket)
                  .destinationKey(root + to));
    } catch (S3Exception refusal) {
      // Servers differ in how they say that the source of a copy is gone.
      if (exists(from)) {
        throw refusal;
      }
    }
    delete(from);
  }

  /** One by one, since many servers refuse the checksum that a request for several must have. */
  @Override
  public void delete(Collection<String> keys) {
    keys.forEach(this::delete);
  }

  private void delete(String key) {
    s3.deleteObject(request -> request.bucket(bucket).key(root + key));
  }

  @Override
  public void close() {
    connection.close();
  }
}
