package io.rowtide.lake.storage;

import io.rowtide.core.Redaction;
import io.rowtide.sink.store.StoreException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.iceberg.exceptions.BadRequestException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.exceptions.NotAuthorizedException;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.exceptions.RESTException;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.core.exception.SdkServiceException;

/** Words what a catalog or a file store has thrown, and says whether trying again can help. */
public final class LakeFailures {
  private static final Pattern SECRET_KEY =
      Pattern.compile("(?i)secret|password|token|credential|authorization|api-?key|sse\\.key");
  private static final Pattern SECRET_IN_URL =
      Pattern.compile(
          "(?i)((?:password|pwd|secret|token|signature)=)[^&;\\s]+|(//[^/@\\s:]+:)[^/@\\s]+(?=@)");

  private final List<String> secrets;

  /** Takes a connector's settings, whose secrets no message is to have. */
  public LakeFailures(Map<String, String> settings) {
    secrets =
        settings.entrySet().stream()
            .filter(setting -> isSecret(setting.getKey()) && setting.getValue().length() > 3)
            .map(Map.Entry::getValue)
            .toList();
  }

  /** Whether a setting, or one of Iceberg's properties, has a secret for its value. */
  public static boolean isSecret(String key) {
    return SECRET_KEY.matcher(key).find() && !key.matches(".*(enabled|provider|-ms|-uri|endpoint)");
  }

  public StoreException translate(Exception failure) {
    List<Throwable> causes = ExceptionUtils.getThrowableList(failure);
    boolean outage =
        causes.stream().anyMatch(LakeFailures::isOutage)
            && causes.stream().noneMatch(LakeFailures::isRefusal);
    return new StoreException(
        outage ? StoreException.Reason.OUTAGE : StoreException.Reason.REFUSED, describe(causes));
  }

  private String describe(List<Throwable> causes) {
    String text = words(causes.get(0));
    String root = words(causes.get(causes.size() - 1));
    text = failureOnlyWraps(causes) ? root : text.contains(root) ? text : text + ": " + root;
    for (String secret : secrets) {
      text = Redaction.hide(secret, text);
    }
    return SECRET_IN_URL
        .matcher(text)
        .replaceAll("$1$2" + Redaction.HIDDEN)
        .replaceFirst("\\.?\\s*$", ".");
  }

  private static boolean failureOnlyWraps(List<Throwable> causes) {
    return causes.size() > 1 && causes.get(1).toString().equals(causes.get(0).getMessage());
  }

  private static String words(Throwable failure) {
    if (failure instanceof AccessDeniedException) {
      return "permission denied for " + failure.getMessage();
    } else if (failure instanceof FileAlreadyExistsException) {
      return "a file is in the way at " + failure.getMessage();
    } else if (failure instanceof NoSuchFileException) {
      return "there is no " + failure.getMessage();
    }
    String message = failure.getMessage();
    return message == null || message.isBlank()
        ? failure.getClass().getSimpleName()
        : message.lines().findFirst().orElseThrow().replaceFirst("\\.?\\s*$", "");
  }

  /** A file can also be missing because another task has just expired its snapshot. */
  private static boolean isOutage(Throwable failure) {
    return failure instanceof IOException
        || failure instanceof SQLException
        || failure instanceof SdkClientException
        || failure instanceof SdkServiceException
        || failure instanceof RESTException
        || failure instanceof CommitStateUnknownException
        || failure instanceof CommitFailedException
        || failure instanceof NotFoundException;
  }

  private static boolean isRefusal(Throwable failure) {
    if (failure instanceof SdkServiceException service) {
      int status = service.statusCode();
      return status >= 400 && status < 500 && !Set.of(404, 408, 409, 429).contains(status);
    } else if (failure instanceof SQLException sql) {
      // The standard's classes of bad logins and of lacking rights.
      return String.valueOf(sql.getSQLState()).matches("(28|42).*");
    }
    return failure instanceof AccessDeniedException
        || failure instanceof ForbiddenException
        || failure instanceof NotAuthorizedException
        || failure instanceof BadRequestException;
  }
}
