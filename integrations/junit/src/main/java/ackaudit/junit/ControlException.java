package ackaudit.junit;

/** The control API returned an error. */
public final class ControlException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final int status;

  ControlException(int status, String message) {
    super(message + " (HTTP " + status + ")");
    this.status = status;
  }

  public int getStatus() {
    return status;
  }
}
