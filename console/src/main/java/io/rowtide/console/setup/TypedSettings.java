package io.rowtide.console.setup;

import io.rowtide.cluster.UserException;
import io.rowtide.cluster.config.SecretReferences;
import java.util.LinkedHashMap;
import java.util.Map;

/** Turns the fields that hold no secret into settings. */
final class TypedSettings {
  private TypedSettings() {}

  /**
   * Trimmed, and without those that are empty. A worker would look a reference up, and could then
   * quote its own secret in a message that the console shows.
   */
  static Map<String, String> literal(Map<String, String> typed) {
    Map<String, String> settings = new LinkedHashMap<>();
    typed.forEach(
        (key, value) -> {
          if (SecretReferences.isReference(value)) {
            throw new UserException(
                "%s has a reference to a secret, which only the fields for secrets take. Write the value itself."
                    .formatted(WizardWording.fieldOf(key)));
          } else if (!value.isBlank()) {
            settings.put(key, value.strip());
          }
        });
    return settings;
  }
}
