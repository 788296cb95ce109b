package io.rowtide.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.HexFormat;

/** Short hashes for names and fingerprints. They are stored, so they must never change. */
public final class Digest {
  private Digest() {}

  public static String hex(int length, Object... parts) {
    return HexFormat.of().formatHex(sha256(parts)).substring(0, length);
  }

  public static String base64(int length, Object... parts) {
    return Base64.getUrlEncoder().encodeToString(sha256(parts)).substring(0, length);
  }

  private static byte[] sha256(Object[] parts) {
    try {
      MessageDigest digest = MessageDigest.getInstance("SHA-256");
      for (Object part : parts) {
        digest.update((part + "\0").getBytes(UTF_8));
      }
      return digest.digest();
    } catch (NoSuchAlgorithmException impossible) {
      throw new IllegalStateException(impossible);
    }
  }
}
