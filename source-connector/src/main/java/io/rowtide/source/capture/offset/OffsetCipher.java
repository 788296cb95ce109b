package io.rowtide.source.capture.offset;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rowtide.core.Digest;
import io.rowtide.core.rule.TransformConfig;
import io.rowtide.core.settings.Settings;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * Keeps row values out of an offset, which no transform reaches, when the source masks. They are
 * encrypted under the mask's secret, or left out if it has none. Losing one costs only a new
 * reading.
 */
public final class OffsetCipher {
  public static final OffsetCipher NONE = new OffsetCipher(false, "");

  static final String SEALED = "sealed";
  private static final int NONCE = 12;
  private static final int TAG = 16;
  private static final SecureRandom RANDOM = new SecureRandom();

  private final boolean masks;
  private final String secret;

  private OffsetCipher(boolean masks, String secret) {
    this.masks = masks;
    this.secret = secret;
  }

  public static OffsetCipher of(Settings settings) {
    List<String> secrets =
        TransformConfig.masksOf(settings).stream().map(mask -> mask.get("secret")).toList();
    return new OffsetCipher(!secrets.isEmpty(), String.join("", secrets));
  }

  /** The key for a file that holds row values; empty if the source masks nothing. */
  public Optional<char[]> fileKey() {
    return masks ? Optional.of(Digest.hex(64, "file", secret).toCharArray()) : Optional.empty();
  }

  boolean isNeeded() {
    return masks;
  }

  /** The text as it is, or if the source masks, encrypted and marked so. */
  String seal(String text) {
    return masks ? SEALED + encrypt(text) : text;
  }

  Optional<String> unseal(String text) {
    return text.startsWith(SEALED) ? decrypt(text.substring(SEALED.length())) : Optional.of(text);
  }

  String encrypt(String text) {
    if (secret.isEmpty()) {
      return "";
    }
    byte[] nonce = new byte[NONCE];
    RANDOM.nextBytes(nonce);
    try {
      byte[] encrypted = cipher(Cipher.ENCRYPT_MODE, nonce).doFinal(text.getBytes(UTF_8));
      return Base64.getUrlEncoder()
          .withoutPadding()
          .encodeToString(
              ByteBuffer.allocate(NONCE + encrypted.length).put(nonce).put(encrypted).array());
    } catch (GeneralSecurityException impossible) {
      throw new IllegalStateException(impossible);
    }
  }

  /** Empty if it was left out, or the secret has changed. */
  Optional<String> decrypt(String text) {
    byte[] encrypted = Base64.getUrlDecoder().decode(text);
    try {
      return encrypted.length < NONCE + TAG
          ? Optional.empty()
          : Optional.of(
              new String(
                  cipher(Cipher.DECRYPT_MODE, encrypted)
                      .doFinal(encrypted, NONCE, encrypted.length - NONCE),
                  UTF_8));
    } catch (GeneralSecurityException anotherSecret) {
      return Optional.empty();
    }
  }

  private Cipher cipher(int mode, byte[] nonce) throws GeneralSecurityException {
    Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
    cipher.init(
        mode,
        new SecretKeySpec(HexFormat.of().parseHex(Digest.hex(64, "offset", secret)), "AES"),
        new GCMParameterSpec(TAG * Byte.SIZE, nonce, 0, NONCE));
    return cipher;
  }
}
