package io.rowtide.source;

import io.rowtide.source.http.HttpSourceType;

/** Mirrors the listings of a JSON API. */
public final class HttpSourceConnector extends ExtractSourceConnector {
  /** This connector's task. */
  public static final class HttpSourceTask extends ExtractSourceTask {
    public HttpSourceTask() {
      super(new HttpSourceType());
    }
  }

  public HttpSourceConnector() {
    super(new HttpSourceType(), HttpSourceTask.class);
  }
}
