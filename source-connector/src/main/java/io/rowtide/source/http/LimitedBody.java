package io.rowtide.source.http;

import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;
import org.jspecify.annotations.Nullable;

/** Gathers a response's bytes, and ends it at the limit. Java 17 has no such subscriber. */
final class LimitedBody implements HttpResponse.BodySubscriber<byte[]> {
  static final int MOST_BYTES = 64 << 20;

  /** The response is past the limit. */
  static final class TooLarge extends IOException {
    private static final long serialVersionUID = 1;
  }

  private final HttpResponse.BodySubscriber<byte[]> bytes =
      HttpResponse.BodySubscribers.ofByteArray();
  private Flow.@Nullable Subscription subscription;
  private long count;

  @Override
  public void onSubscribe(Flow.Subscription opened) {
    subscription = opened;
    bytes.onSubscribe(opened);
  }

  @Override
  public void onNext(List<ByteBuffer> buffers) {
    count += buffers.stream().mapToLong(ByteBuffer::remaining).sum();
    if (count > MOST_BYTES) {
      bytes.onError(new TooLarge());
      Objects.requireNonNull(subscription).cancel();
    } else {
      bytes.onNext(buffers);
    }
  }

  @Override
  public void onError(Throwable failure) {
    bytes.onError(failure);
  }

  @Override
  public void onComplete() {
    bytes.onComplete();
  }

  @Override
  public CompletionStage<byte[]> getBody() {
    return bytes.getBody();
  }
}
