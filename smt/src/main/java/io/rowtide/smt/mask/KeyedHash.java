package io.rowtide.smt.mask;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import io.rowtide.core.type.SourceType;
import java.security.GeneralSecurityException;
import java.util.HexFormat;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.apache.kafka.common.config.ConfigException;

/** HMAC-SHA-256 in hexadecimal. No column's name goes in, so that masked columns still join. */
final class KeyedHash {
  /** Standard SQL, so it is in the words of whichever engine an event is from. */
  static final ColumnType TYPE =
      ColumnType.of(Kind.STRING).declaredAs(new SourceType("", "character varying(64)"));

  private static final String ALGORITHM = "HmacSHA256";

  private final Mac mac;

  KeyedHash(String secret) {
    try {
      mac = Mac.getInstance(ALGORITHM);
      mac.init(new SecretKeySpec(secret.getBytes(UTF_8), ALGORITHM));
    } catch (GeneralSecurityException refused) {
      throw new ConfigException(
          "This JVM refuses %s with the secret. Try a longer one.".formatted(ALGORITHM));
    }
  }

  String of(String text) {
    return HexFormat.of().formatHex(mac.doFinal(text.getBytes(UTF_8)));
  }

  /** A label that tells secrets apart, and gives away no more of one than any hash does. */
  String label() {
    return "hash:" + of("rowtide.hidden").substring(0, 8);
  }
}
