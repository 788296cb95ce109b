package io.rowtide.source.capture.offset;

import io.rowtide.core.Digest;
import io.rowtide.core.fault.Fault;
import io.rowtide.core.fault.FaultFormat;
import io.rowtide.core.fault.FaultKind;
import io.rowtide.core.jdbc.Login;
import io.rowtide.core.settings.Settings;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A task's present faults, as a Connect offset of their own. That is stored apart from the
 * checkpoint, so it needs no connection to the database, and it is removed with the last fault.
 * Capture never depends on it: a held table's checkpoint just calls for a snapshot.
 *
 * @param config a digest of the settings under which they were found
 * @param stamp differs each time that the task confirms them
 */
public record FaultOffset(String config, long stamp, List<Fault> faults) {
  private static final String PARTITION = "faults";
  private static final String FAULT = "fault ";

  /** Past this, a fault keeps only its kind and table. */
  private static final int MOST_BYTES_IN_FULL = 200_000;

  /** An offset is one Kafka record, and a broker takes 1 MiB by default. */
  private static final int MOST_BYTES = 800_000;

  private static final Pattern UNDIGESTED =
      Pattern.compile("(?is)name|task\\.class|connection\\..*|.*(override\\.|password|secret).*");

  private static final Pattern URL_SECRET =
      Pattern.compile("(?is)//[^/?;]*@|(password|pwd|secret|token)\\w*\\s*=.*");

  public static Map<String, String> partition(String prefix) {
    return Map.of(PARTITION, prefix);
  }

  /** Whether it is that of the faults, a latch or a claim, and so has no checkpoint. */
  public static boolean isPartition(Map<String, ?> partition) {
    return Stream.of(PARTITION, RestoreLatch.PARTITION, IndexClaim.PARTITION)
        .anyMatch(partition::containsKey);
  }

  /** The settings that the digest covers: those that hold no secret. */
  public static Map<String, String> digested(Settings settings) {
    Map<String, String> digested = settings.withPrefix("");
    digested.keySet().removeIf(UNDIGESTED.asMatchPredicate());
    return digested;
  }

  /** Its second part is of the URL and user, which a reader outside a worker may not know. */
  public static String digest(Settings settings) {
    String url = URL_SECRET.matcher(settings.connectSetting(Login.URL.key())).replaceAll("");
    return digestBesidesLogin(settings)
        + Digest.base64(6, url, settings.connectSetting(Login.USER.key()));
  }

  private static String digestBesidesLogin(Settings settings) {
    return Digest.base64(12, digested(settings));
  }

  /** Whether they were found under these settings, whatever the login. */
  public boolean isFor(Settings settings) {
    return config.startsWith(digestBesidesLogin(settings));
  }

  public Map<String, Object> write() {
    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put("config", config);
    fields.put("stamp", stamp);
    long bytes = 0;
    for (int i = 0; i < faults.size() && bytes < MOST_BYTES; i++) {
      Fault fault = faults.get(i);
      String text = FaultFormat.write(fault);
      if (bytes + text.length() > MOST_BYTES_IN_FULL) {
        text = FaultFormat.write(Fault.of(fault.kind(), fault.table(), brief(fault)));
      }
      fields.put(FAULT + i, text);
      bytes += text.length() + 20L;
    }
    return fields;
  }

  private static String brief(Fault fault) {
    return "%s is held. The worker's log says why."
        .formatted(Objects.toString(fault.table(), "Every table"));
  }

  /** It refuses nothing, since the task soon writes over an offset that someone has edited. */
  public static FaultOffset read(Map<String, ?> fields) {
    List<Fault> faults = new ArrayList<>();
    for (int i = 0; fields.get(FAULT + i) instanceof String text; i++) {
      try {
        faults.add(FaultFormat.read(text));
      } catch (IllegalArgumentException malformed) {
        faults.add(Fault.of(FaultKind.OTHER, null, "A stored fault cannot be read."));
      }
    }
    return new FaultOffset(
        String.valueOf(fields.get("config")),
        fields.get("stamp") instanceof Number stamp ? stamp.longValue() : 0,
        faults);
  }
}
