package io.rowtide.source.offset;

import io.rowtide.core.Digest;
import io.rowtide.core.envelope.Origin;
import io.rowtide.core.jdbc.Login;
import io.rowtide.core.settings.Settings;
import java.util.Optional;

/**
 * Which database an offset is for, where there is no log to prove it. Either part alone may change,
 * as after a failover or a move. If both do, this may be the wrong database.
 *
 * @param method the capture method that wrote it
 * @param url where connection.url leads, which its options can decide
 * @param more what else that method keeps
 */
public record Whereabouts(String method, String url, String database, String more) {
  public static Whereabouts of(
      String method, Settings settings, Origin origin, String identity, String more) {
    return new Whereabouts(
        method,
        Digest.hex(
            12, settings.get(Login.URL).split("[?;]", 2)[0], String.valueOf(origin.database())),
        Digest.hex(12, identity),
        more);
  }

  /** An origin of any other form gives a method that matches none. */
  public static Whereabouts parse(String origin) {
    String[] words = origin.split(" ", -1);
    return words.length == 4
        ? new Whereabouts(words[0], words[1], words[2], words[3])
        : new Whereabouts("", "", "", "");
  }

  public String origin() {
    return String.join(" ", method, url, database, more);
  }

  /** Why an offset that was stored there cannot be resumed here, if it cannot. */
  public Optional<Break> breakFrom(Whereabouts stored) {
    if (!method.equals(stored.method)) {
      return Optional.of(new Break("the stored offset is another capture method's.", false));
    } else if (database.equals(stored.database)) {
      return Optional.empty();
    }
    return Optional.of(
        url.equals(stored.url)
            ? new Break("the database behind connection.url is not as it was left.", true)
            : new Break(
                "connection.url leads to another database than the stored offset's.", false));
  }
}
