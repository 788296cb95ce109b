package io.rowtide.lake.objectstore;

import io.rowtide.core.settings.Settings;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.auth.credentials.ProfileCredentialsProvider;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;
import software.amazon.awssdk.services.sts.StsClient;
import software.amazon.awssdk.services.sts.StsClientBuilder;
import software.amazon.awssdk.services.sts.auth.StsAssumeRoleCredentialsProvider;
import software.amazon.awssdk.utils.SdkAutoCloseable;

/** A client of S3 as {@link S3Settings} describe it, with all that it needs for its credentials. */
final class S3Connection implements AutoCloseable {
  private final List<SdkAutoCloseable> parts = new ArrayList<>();
  private final S3Client client;

  S3Connection(Settings settings) {
    Optional<URI> endpoint = settings.get(S3Settings.ENDPOINT);
    String named = settings.get(S3Settings.REGION);
    String presumed = named.isEmpty() && endpoint.isEmpty() ? System.getenv("AWS_REGION") : named;
    Region region = presumed == null || presumed.isEmpty() ? Region.US_EAST_1 : Region.of(presumed);
    AwsCredentialsProvider credentials = credentials(settings);
    String role = settings.get(S3Settings.ROLE_ARN);
    if (!role.isEmpty()) {
      // A server other than AWS hands out its roles at its own address.
      StsClientBuilder sts = StsClient.builder().region(region).credentialsProvider(credentials);
      endpoint.ifPresent(sts::endpointOverride);
      credentials =
          own(
              StsAssumeRoleCredentialsProvider.builder()
                  .stsClient(own(sts.build()))
                  .refreshRequest(request -> request.roleArn(role).roleSessionName("rowtide"))
                  .build());
    }
    S3ClientBuilder s3 = S3Client.builder().region(region).credentialsProvider(credentials);
    if (endpoint.isEmpty()) {
      s3.crossRegionAccessEnabled(named.isEmpty());
    } else {
      // Many other servers know neither buckets as hosts nor the newer checksums.
      s3.endpointOverride(endpoint.get())
          .forcePathStyle(true)
          .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
          .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED);
    }
    client = own(s3.build());
  }

  S3Client client() {
    return client;
  }

  /** A key has no spaces, but one that was pasted may end in one. */
  private AwsCredentialsProvider credentials(Settings settings) {
    String id = settings.get(S3Settings.ACCESS_KEY_ID).strip();
    String secret = settings.get(S3Settings.SECRET_ACCESS_KEY).strip();
    String token = settings.get(S3Settings.SESSION_TOKEN).strip();
    String profile = settings.get(S3Settings.PROFILE);
    if (!id.isEmpty()) {
      return StaticCredentialsProvider.create(
          token.isEmpty()
              ? AwsBasicCredentials.create(id, secret)
              : AwsSessionCredentials.create(id, secret, token));
    }
    return profile.isEmpty()
        ? own(DefaultCredentialsProvider.builder().build())
        : own(ProfileCredentialsProvider.create(profile));
  }

  private <T extends SdkAutoCloseable> T own(T part) {
    parts.add(0, part);
    return part;
  }

  @Override
  public void close() {
    parts.forEach(SdkAutoCloseable::close);
  }
}
