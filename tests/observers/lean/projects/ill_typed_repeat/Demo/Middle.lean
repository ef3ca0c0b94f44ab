module
import Demo.First
