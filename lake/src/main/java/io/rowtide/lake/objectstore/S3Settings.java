package io.rowtide.lake.objectstore;

import io.rowtide.core.settings.Problems;
import io.rowtide.core.settings.Setting;
import io.rowtide.core.settings.Settings;
import java.net.URI;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** How to reach S3, or a server that speaks its protocol. */
public final class S3Settings {
  public static final Setting<Optional<URI>> ENDPOINT =
      Setting.parsed("s3.endpoint", S3Settings::endpoint)
          .orElse("")
          .doc("The address of a server other than AWS, such as https://minio.internal:9000.");
  public static final Setting<String> REGION =
      Setting.parsed("s3.region", S3Settings::region)
          .orElse("")
          .doc("The bucket's region, such as eu-west-1. If it is empty, AWS is asked.");
  public static final Setting<String> ACCESS_KEY_ID =
      Setting.secret("s3.access.key.id")
          .orElse("")
          .doc(
              "The id of an access key. With no key and no profile, the AWS SDK looks for credentials in the worker's environment.");
  public static final Setting<String> SECRET_ACCESS_KEY =
      Setting.secret("s3.secret.access.key").orElse("").doc("The access key's secret.");
  public static final Setting<String> SESSION_TOKEN =
      Setting.secret("s3.session.token").orElse("").doc("The token of a temporary access key.");
  public static final Setting<String> PROFILE =
      Setting.text("s3.profile")
          .orElse("")
          .doc("A profile in the worker's AWS configuration files, in place of an access key.");
  public static final Setting<String> ROLE_ARN =
      Setting.text("s3.role.arn").orElse("").doc("A role to assume with those credentials.");

  public static final List<Setting<?>> ALL =
      List.of(ENDPOINT, REGION, ACCESS_KEY_ID, SECRET_ACCESS_KEY, SESSION_TOKEN, PROFILE, ROLE_ARN);

  private S3Settings() {}

  /** Adds what is wrong with settings that are each valid. */
  public static void check(Settings settings, Problems problems) {
    boolean hasId = !settings.get(ACCESS_KEY_ID).isBlank();
    boolean hasSecret = !settings.get(SECRET_ACCESS_KEY).isBlank();
    if (hasId != hasSecret || (!hasId && !settings.get(SESSION_TOKEN).isBlank())) {
      problems.add(
          hasId ? SECRET_ACCESS_KEY : ACCESS_KEY_ID,
          "An access key has an id and a secret. Set both %s and %s."
              .formatted(ACCESS_KEY_ID.key(), SECRET_ACCESS_KEY.key()));
    } else if (hasId && !settings.get(PROFILE).isEmpty()) {
      problems.add(
          PROFILE,
          "%s and %s each give credentials. Remove one of them."
              .formatted(PROFILE.key(), ACCESS_KEY_ID.key()));
    }
  }

  private static Optional<URI> endpoint(String text) {
    if (text.isEmpty()) {
      return Optional.empty();
    }
    String address = text.contains("://") ? text : "https://" + text;
    if (!address.matches("(?i)https?://([a-z0-9.-]+|\\[[0-9a-f:]+])(:\\d{1,5})?(/[\\w./-]*)?")) {
      throw new IllegalArgumentException(
          "Write an address such as https://minio.internal:9000, with no login in it.");
    }
    return Optional.of(URI.create(address));
  }

  private static String region(String text) {
    if (!text.matches("[a-zA-Z0-9-]*")) {
      throw new IllegalArgumentException("Write a region's code, such as eu-west-1.");
    }
    return text.toLowerCase(Locale.ROOT);
  }
}
