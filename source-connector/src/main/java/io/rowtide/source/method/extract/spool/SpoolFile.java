package io.rowtide.source.method.extract.spool;

import io.rowtide.core.settings.Settings;
import io.rowtide.source.capture.index.IndexFile;
import io.rowtide.source.capture.offset.OffsetCipher;
import io.rowtide.source.method.extract.type.ValueForm;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.BitSet;
import javax.crypto.Cipher;
import javax.crypto.CipherInputStream;
import javax.crypto.CipherOutputStream;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;
import org.apache.avro.util.Utf8;
import org.jspecify.annotations.Nullable;

/**
 * Records on the worker's disk, written once and then read by one reader at a time. The file has no
 * name, so it ends with its process. If the source masks, it is encrypted with a key of its own.
 */
final class SpoolFile implements AutoCloseable {
  private static final int BUFFER_BYTES = 64 << 10;
  private static final ValueForm[] FORMS = ValueForm.values();

  private final FileChannel file;
  private final byte @Nullable [] key;
  private final BinaryEncoder out;

  SpoolFile(Settings settings) throws IOException {
    file = IndexFile.scratch(settings);
    key = OffsetCipher.of(settings).fileKey().isPresent() ? new byte[16] : null;
    OutputStream stream = Channels.newOutputStream(file);
    if (key != null) {
      new SecureRandom().nextBytes(key);
      stream = new CipherOutputStream(stream, cipher(key));
    }
    out = new EncoderFactory().configureBufferSize(BUFFER_BYTES).binaryEncoder(stream, null);
  }

  /** A record has as many values as the table had columns when it came. */
  @SuppressWarnings("EnumOrdinal") // The file ends with its process.
  void write(long line, @Nullable String[] texts, ValueForm[] forms, int width) throws IOException {
    out.writeLong(line);
    out.writeInt(width);
    for (int column = 0; column < width; column++) {
      String text = texts[column];
      out.writeInt(text == null ? -1 : forms[column].ordinal());
      if (text != null) {
        out.writeString(text);
      }
    }
  }

  /** Starts from the first record. */
  Reader read() throws IOException {
    out.flush();
    InputStream stream = Channels.newInputStream(file.position(0));
    return new Reader(key == null ? stream : new CipherInputStream(stream, cipher(key)));
  }

  /** Takes a value of a record. */
  interface ValueConsumer {
    void accept(int column, String text, ValueForm form);
  }

  /** The caller knows how many records there are. */
  static final class Reader {
    private final BinaryDecoder in;
    private final Utf8 text = new Utf8();

    private Reader(InputStream stream) {
      in =
          new DecoderFactory().configureDecoderBufferSize(BUFFER_BYTES).binaryDecoder(stream, null);
    }

    /** Gives the next record's values in some columns, but no NULL. Returns its line. */
    long next(BitSet wanted, ValueConsumer consumer) throws IOException {
      long line = in.readLong();
      for (int column = 0, width = in.readInt(); column < width; column++) {
        int form = in.readInt();
        if (form >= 0 && wanted.get(column)) {
          consumer.accept(column, in.readString(text).toString(), FORMS[form]);
        } else if (form >= 0) {
          in.skipString();
        }
      }
      return line;
    }
  }

  /** Counter mode is the same both ways, and each key is for one file. */
  private static Cipher cipher(byte[] key) {
    try {
      Cipher cipher = Cipher.getInstance("AES/CTR/NoPadding");
      cipher.init(
          Cipher.ENCRYPT_MODE, new SecretKeySpec(key, "AES"), new IvParameterSpec(new byte[16]));
      return cipher;
    } catch (GeneralSecurityException absent) {
      throw new IllegalStateException(absent);
    }
  }

  @Override
  public void close() {
    try {
      file.close();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
