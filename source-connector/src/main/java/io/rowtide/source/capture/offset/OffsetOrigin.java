package io.rowtide.source.capture.offset;

import io.rowtide.core.Digest;
import io.rowtide.core.envelope.SourceInfo;
import io.rowtide.core.jdbc.Login;
import io.rowtide.core.settings.Settings;
import java.util.Optional;

/**
 * Which database an offset is for, where there is no log to prove it. The database may move to
 * another URL, and a replica may take its place behind the same one. Anything else may be the wrong
 * database.
 *
 * @param method the capture method that wrote it
 * @param url where connection.url leads, which its options can decide
 * @param methodState what else that method keeps
 */
public record OffsetOrigin(
    String method, String url, DatabaseIdentity database, String methodState) {
  public static OffsetOrigin of(
      String method,
      Settings settings,
      SourceInfo origin,
      DatabaseIdentity identity,
      String methodState) {
    return new OffsetOrigin(method, urlDigest(settings, origin), identity, methodState);
  }

  /** Where connection.url leads, whatever its other options are. */
  public static String urlDigest(Settings settings, SourceInfo origin) {
    return Digest.hex(
        12, Login.urlOf(settings).split("[?;]", 2)[0], String.valueOf(origin.database()));
  }

  /** An origin of any other form gives a method that matches none. */
  public static OffsetOrigin parse(String origin) {
    String[] words = origin.split(" ", -1);
    return words.length == 4
        ? new OffsetOrigin(words[0], words[1], DatabaseIdentity.parse(words[2]), words[3])
        : new OffsetOrigin("", "", DatabaseIdentity.parse(""), "");
  }

  public String origin() {
    return String.join(" ", method, url, database.text(), methodState);
  }

  public Optional<ResumeFailure> checkResume(LogOffset stored) {
    return checkResume(parse(stored.origin()));
  }

  /** Why an offset that was stored there cannot be resumed here, if it cannot. */
  public Optional<ResumeFailure> checkResume(OffsetOrigin stored) {
    if (!method.equals(stored.method)) {
      return Optional.of(
          new ResumeFailure("the stored offset is another capture method's.", false));
    } else if (database.hasBranchedFrom(stored.database)) {
      // Neither a cursor nor a shadow table shows the commits that a promoted replica lacks.
      return Optional.of(
          new ResumeFailure(
              "the server failed over or is a restored copy, and may lack changes already sent.",
              url.equals(stored.url)));
    } else if (database.name().equals(stored.database.name())) {
      return Optional.empty();
    }
    return Optional.of(
        isSuccessorOf(stored)
            ? new ResumeFailure("the database behind connection.url is not as it was left.", true)
            : new ResumeFailure(
                "connection.url leads to another database than the stored offset's.", false));
  }

  /** Whether this is that database, or its replica or restored copy, behind the same URL. */
  public boolean isSuccessorOf(OffsetOrigin stored) {
    return url.equals(stored.url) && database.isRelatedTo(stored.database);
  }
}
